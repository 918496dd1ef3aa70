// Each tab keeps its own workspace, so that switching in one never sends another's draft to the wrong place.
const STORAGE_KEY = "belfry-workspace";
const PARAMETER = "workspace";

let chosen: string | undefined = takeFromAddress() ?? readStored();

export function chosenWorkspace(): string | undefined {
  return chosen;
}

export function chooseWorkspace(id: number): void {
  chosen = String(id);
  try {
    sessionStorage.setItem(STORAGE_KEY, chosen);
    localStorage.setItem(STORAGE_KEY, chosen);
  } catch {
    // With storage turned off, the choice lasts until the page is loaded again.
  }
}

/** Loading this address switches the tab: nothing of the old workspace stays, and unsaved work asks first. */
export function workspaceAddress(id: number, path = "/automations"): string {
  return `${path}?${PARAMETER}=${id}`;
}

function takeFromAddress(): string | undefined {
  const address = new URL(window.location.href);
  const id = address.searchParams.get(PARAMETER);
  if (id === null || !/^\d{1,15}$/.test(id)) return undefined;
  address.searchParams.delete(PARAMETER);
  window.history.replaceState(null, "", address);
  return id;
}

function readStored(): string | undefined {
  try {
    return sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}
