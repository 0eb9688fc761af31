// The settings live in the address, after the "#", which a browser never sends: they hold names from the model.

export function readAddress(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export function writeAddress(settings: URLSearchParams): void {
  const hash = String(settings)
    .replace(/%(2C|2F|3A)/g, decodeURIComponent)
    .replace(/=(&|$)/g, "$1");
  history.replaceState(null, "", location.pathname + location.search + (hash && `#${hash}`));
}
