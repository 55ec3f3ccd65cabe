/** Files of one hub repository. Without `files`, whatever transformers needs from its newest revision. */
export interface Repository {
  name: string;
  revision?: string;
  /** Each file's SHA-256, or '' where the revision alone pins it. */
  files?: Record<string, string>;
}

export const MOONDREAM: Repository = {
  name: 'vikhyatk/moondream2',
  revision: '9a7d4024050840e001defacec2b00727e89149e6',
  files: { 'model.safetensors': '70a7d94c0c8349eb58ed2d9e636ef2d0916960f321ecabeac6354b8ba3d7403f' },
};

// The tokenizer.json beside the weights belongs to an older model.
export const MOONDREAM_TOKENIZER: Repository = {
  name: 'moondream/starmie-v1',
  revision: '35192e10a54e36eabe0a7cc57a2c1aab371cafc5',
  files: { 'tokenizer.json': '' },
};

export const SAM: Repository = {
  name: 'facebook/sam2.1-hiera-tiny',
  revision: 'de431c4043854a71d8101e17995dfe596bf101a5',
  files: {
    'model.safetensors': '48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7',
    'config.json': '',
    'preprocessor_config.json': '',
    'processor_config.json': '',
  },
};

export const TEXT_DETECTOR: Repository = {
  name: 'PaddlePaddle/PP-OCRv6_small_det_onnx',
  revision: '28fe5895c24fd108c19eb3e8479f4ab385fbfc62',
  files: { 'inference.onnx': 'd73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e' },
};

export const TEXT_RECOGNISER: Repository = {
  name: 'PaddlePaddle/PP-OCRv6_small_rec_onnx',
  revision: 'b8f84f0b80c529de40b4fbb3544b84fa7233a513',
  files: { 'inference.onnx': '5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634', 'inference.yml': '' },
};
