export interface Nameable {
  id: string;
  email: string;
  /** The identity provider's issuer and subject, with a space between. */
  identity?: string | null;
}

const plain = (name: string) =>
  name
    .normalize("NFKC")
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase();

/** Whether a task's `user` is this person: their email, id or single sign-on subject, however the host spelt it. */
export function isNamed({ id, email, identity }: Nameable, user: string | null | undefined): boolean {
  if (!user) return false;
  const name = plain(user).replace(/^.*<(.+)>$|^mailto:/, "$1");
  const subject = identity?.slice(identity.indexOf(" ") + 1);
  return [email, id, identity, subject].some((own) => own && plain(own) === name);
}
