interface Paged {
  next_cursor: string | null;
  has_more?: boolean;
}

export async function* itemsOf<Fields extends object, Page extends Paged, Item>(
  fields: Fields,
  fetchPage: (fields: Fields) => Promise<Page>,
  items: (page: Page) => Item[],
): AsyncGenerator<Item> {
  let page = await fetchPage(fields);
  yield* items(page);
  while (page.has_more ?? page.next_cursor !== null) {
    page = await fetchPage({ ...fields, offset: undefined, cursor: page.next_cursor });
    yield* items(page);
  }
}
