export function isCalledId(name: string): boolean {
  return /(^|[\s_.])id$|^id[\s_.]/i.test(name) || /[a-z]I[dD]$/.test(name);
}

/** What panels are made of, as such a column of numbers is called. */
const unitNames =
  /^(worker|firm|employe[er]|person|user|customer|item|product|shop|store|student|teacher|school|patient|subject|participant|site|clinic|household)([\s_.]?(no|nr|code|key))?$/i;

export function namesUnits(name: string): boolean {
  return isCalledId(name) || unitNames.test(name);
}
