/** On a phone, focusing a field unasked would raise a keyboard over what there is to read. */
export const hasKeyboard = () => matchMedia("(pointer: fine)").matches;
