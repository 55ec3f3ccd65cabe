import * as z from 'zod';
import { asVisionError, type ErrorCode, VisionError } from '../errors.js';
import { openImage } from './image-input.js';
import { judge, judgment, type Labelled, type Report } from './judgment.js';
import { faultsOf, type ToolContext } from './tool.js';

const request = z.object({
  id: z.string(),
  images: z.array(z.object({ path: z.string(), label: z.string().optional(), role: z.string().optional() })).min(1),
  judgment,
});

const IMAGE_ERRORS: Partial<Record<ErrorCode, 'file_not_found' | 'unsupported_format'>> = {
  FILE_NOT_FOUND: 'file_not_found',
  FETCH_FAILED: 'file_not_found',
  INVALID_INPUT: 'file_not_found',
  NOT_AN_IMAGE: 'unsupported_format',
  IMAGE_TOO_LARGE: 'unsupported_format',
};

async function answer(
  { id, images, judgment: asked }: z.output<typeof request>,
  context: ToolContext,
): Promise<Report> {
  const opened: Labelled[] = [];
  let imageLabel = '';
  try {
    for (const { path, label, role } of images) {
      imageLabel = label ?? role ?? path;
      opened.push({ label: imageLabel, image: await openImage({ path }, context) });
    }
    return await judge(id, asked, opened, context);
  } catch (thrown) {
    const { code, message } = asVisionError(thrown);
    if (code === 'INVALID_INPUT' && opened.length === images.length) throw thrown;
    return {
      id,
      status: 'error',
      observations: [],
      reasoning: message,
      errors: [{ imageLabel, code: IMAGE_ERRORS[code] ?? 'model_unavailable' }],
    };
  }
}

/** Answers one request or a list of them. The exit code is 1 for a fail or an error, else 2 for an undecided verdict. */
export async function check(given: unknown, context: ToolContext): Promise<{ reports: Report[]; exitCode: number }> {
  const parsed = Array.isArray(given)
    ? z.array(request).min(1).safeParse(given)
    : request.transform((one) => [one]).safeParse(given);
  if (!parsed.success) throw new VisionError('INVALID_INPUT', `${faultsOf(parsed.error)}. Correct the request.`);
  const reports: Report[] = [];
  for (const each of parsed.data) reports.push(await answer(each, context));
  const failed = reports.some(({ status, verdict }) => status === 'error' || verdict === 'fail');
  const undecided = reports.some(
    ({ verdict }, at) => verdict !== 'pass' && !['diff', 'describe'].includes(parsed.data[at].judgment.type),
  );
  return { reports, exitCode: failed ? 1 : undecided ? 2 : 0 };
}
