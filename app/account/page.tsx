import { redirect } from "next/navigation";
import { PasswordCard, SignOutButton } from "@/components/accounts/own-account";
import { Tokens } from "@/components/accounts/tokens";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { listTokens } from "@/lib/platform/auth/tokens";
import { guardPage } from "../_server/person";

export const metadata = { title: "Account" };

export default async function AccountPage() {
  const person = await guardPage("viewer");
  if (!person.userId) redirect("/people");
  const actions = (
    <>
      <Badge>{person.role}</Badge>
      <ButtonLink href="/people">People</ButtonLink>
      <SignOutButton />
    </>
  );
  return (
    <Page title={person.name} width="narrow" actions={actions}>
      <Tokens tokens={await listTokens(person)} role={person.role} />
      <PasswordCard />
    </Page>
  );
}
