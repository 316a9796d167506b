/** The server could not be reached, or said no. `message` is for a person to read. */
export class HomingError extends Error {
  override readonly name = "HomingError";

  /** @param reason A stable word such as "unreachable", "bad_token", "room_full" or "too_large". */
  constructor(
    readonly reason: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function describe(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Returns `value`, or throws where WebAssembly would quietly make another number of it. */
export function within(name: string, value: number, most: number, least = 0): number {
  if (!(value >= least && value <= most)) {
    throw new RangeError(`${name} runs from ${least} to ${most}, and is ${value}`);
  }
  return value;
}
