export interface PageRequest {
  limit: number;
  /** The `next` of the page before. */
  before?: number | undefined;
}

/** Newest first. A page of large items holds fewer than asked for, but never none while there are more. */
export interface Page<Item> {
  items: Item[];
  next: number | null;
}
