/** Every store is created with this workspace. The server's own key belongs to it, so it cannot be deleted. */
export const FIRST_WORKSPACE_ID = 1;
