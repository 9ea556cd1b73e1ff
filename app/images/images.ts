export interface ImageInfo {
  /** The MIME type that the bytes really are. */
  type: string;
  width: number;
  height: number;
}

export interface Picture extends ImageInfo {
  data: Buffer;
}

/** Pixel work. It runs in a child process that starts on demand and exits when idle. */
export interface Images {
  /** A PNG within 256 px. */
  thumbnail(image: Buffer): Promise<Buffer>;
  /** The same pixels as a PNG, from any type that `inspectImage` knows, BMP and TIFF included. */
  toPng(image: Buffer): Promise<Buffer>;
  /** Within 2000 px and 3.75 MB. An upright image that already fits comes back as it is, with no process started. */
  fitForModel(image: Buffer): Promise<Picture>;
  /** The text in it, unmasked. Runs at low priority and never holds up the other methods. */
  recognize(image: Buffer): Promise<string>;
  close(): Promise<void>;
}
