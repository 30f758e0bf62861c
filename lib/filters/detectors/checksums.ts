export function passesLuhn(digits: string) {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = (digits.charCodeAt(digits.length - 1 - place) - 48) * (place % 2 ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

/** ISO 7064 MOD 11-2, as in a Chinese identity number, where a last X is ten. */
export function passesMod11(characters: string) {
  let rest = 0;
  for (const character of characters) rest = (rest * 2 + (/x/i.test(character) ? 10 : Number(character))) % 11;
  return rest === 1;
}

/** ISO 7064 MOD 97-10, as in an IBAN. */
export function passesMod97(iban: string) {
  let rest = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97;
  }
  return rest === 1;
}
