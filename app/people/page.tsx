import { People } from "@/components/accounts/people";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { authorsWithoutAccount, listAccounts } from "@/lib/platform/auth/accounts";
import { listInvitations } from "@/lib/platform/auth/invitations";
import { environment } from "@/lib/platform/config";
import { guardPage } from "../_server/person";

export const metadata = { title: "People" };

export default async function PeoplePage() {
  const { userId, name } = await guardPage("admin");
  if (!userId)
    return (
      <EmptyState
        title="There are no accounts"
        actions={<ButtonLink href="/">Go to the overview</ButtonLink>}
      >
        Only this machine can reach Filmroom. To share it, start it with <code>--host 0.0.0.0</code>, or with{" "}
        <code>FILMROOM_URL</code> set to a proxy’s address. It then prints a link for the first admin.
      </EmptyState>
    );
  const [accounts, invitations, authors] = await Promise.all([
    listAccounts(),
    listInvitations(),
    authorsWithoutAccount(),
  ]);
  return (
    <Page title="People" width="narrow">
      <People {...{ accounts, invitations, authors }} self={name} address={environment().FILMROOM_URL} />
    </Page>
  );
}
