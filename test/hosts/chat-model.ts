import { json } from 'node:stream/consumers';
import { serve } from '../support/harness.js';

/** A chat model that records what it is sent. It says "done", unless a test has queued a tool call. */
export async function fakeChatModel() {
  const requests = [];
  const calls = [];
  const origin = await serve(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    // A request without tools only asks for the chat's title.
    const isTurn = body.tools?.length > 0;
    const call = isTurn ? calls.shift() : undefined;
    const toolCall = call && {
      index: 0,
      id: `call-${requests.length}`,
      type: 'function',
      function: { name: call[0], arguments: JSON.stringify(call[1]) },
    };
    const steps = [
      { delta: { role: 'assistant', ...(call ? { tool_calls: [toolCall] } : { content: 'done' }) } },
      { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
    ];
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const events = steps.map(
      (step) =>
        `data: ${JSON.stringify({ id: 'chat', model: body.model, choices: [{ index: 0, ...step }], usage })}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${events.join('')}data: [DONE]\n\n`);
    if (!isTurn) return;
    const parts = body.messages
      .filter(({ role }) => role === 'user' || role === 'tool')
      .flatMap(({ content }) => content);
    requests.push({
      isLast: !call,
      text: parts.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join('\n'),
      images: parts.filter(({ type }) => type === 'image_url').length,
      tools: body.tools.map((tool) => tool.function).filter(({ name }) => name.startsWith('sk_vision_')),
      system: JSON.stringify(body.messages.filter(({ role }) => role === 'system' || role === 'developer')),
    });
  });
  return { url: `${origin}/v1`, requests, calls };
}
