import { redirect } from "next/navigation";
import { z } from "zod";
import { Entrance } from "@/components/accounts/entrance";
import { SignInForm } from "@/components/accounts/sign-in-form";
import { hasAccounts } from "@/lib/platform/auth/accounts";
import { lenient, type Query } from "../_server/page-input";
import { currentPerson } from "../_server/person";

export const metadata = { title: "Sign in" };

// A browser reads `//host` and `/\host` as other sites, even with a tab between.
const ownPathSchema = z.string().regex(/^\/(?![/\\])[\x21-\x7e]*$/);

export default async function SignInPage({ searchParams }: { searchParams: Promise<Query> }) {
  if (await currentPerson()) redirect(lenient(ownPathSchema, (await searchParams).next) ?? "/");
  if (await hasAccounts())
    return (
      <Entrance title="Sign in" about="For an account or a new password, ask an admin for a link.">
        <SignInForm />
      </Entrance>
    );
  return (
    <Entrance
      title="There are no accounts yet"
      about="The terminal that runs Filmroom shows a link that makes the first admin. So does: filmroom invite NAME --role admin"
    />
  );
}
