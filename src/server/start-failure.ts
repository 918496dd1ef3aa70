/** The server, or work on its data, cannot start. The message is one line that says why, and what to do. */
export class StartFailure extends Error {}
