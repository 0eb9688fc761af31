export { reasonOf } from "../editor/shared/remote";

/** `toLocaleString` stalls the page while it loads its tables. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const unit = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(bytes / 1024 ** unit).toFixed(unit === 0 ? 0 : 1)} ${units[unit]}`;
}

/** Such as "1.81 G". */
export function formatLarge(count: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), 5);
  return power === 0 ? String(count) : `${Number((count / 1000 ** power).toPrecision(3))} ${"kMGTP"[power - 1]}`;
}

/** Such as "−42%". */
export function formatChange(before: number, after: number): string {
  if (before === after) return "same";
  if (before === 0) return "new";
  const percent = Math.abs(after / before - 1) * 100;
  if (percent < 0.05) return "≈ same";
  const digits = percent < 10 || (percent > 99 && percent < 100) ? 1 : 0;
  return `${after < before ? "−" : "+"}${percent.toFixed(digits)}%`;
}

/** Such as "0.42%", of a fraction. */
export function formatShare(share: number): string {
  return share > 0 && share < 1e-5 ? "under 0.001%" : `${Number((share * 100).toPrecision(2))}%`;
}
