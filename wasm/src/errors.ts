/** Bad input or a failed check. The message is one line that names the file and the cause. */
export class NetlatheError extends Error {
  override name = "NetlatheError";
}

/** An option or argument that makes no sense, whatever the model. */
export class UsageError extends NetlatheError {
  override name = "UsageError";
}
