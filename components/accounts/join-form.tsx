"use client";

import { acceptInvitationAction } from "@/app/sign-in/actions";
import { Field, Input } from "../ui/field";
import { ActionForm } from "./action-form";
import { NameField, NewPasswordField } from "./fields";

interface Props {
  secret: string;
  name?: string;
  email?: string;
  authors?: string[];
}

export function JoinForm({ secret, name, email, authors }: Props) {
  return (
    <ActionForm label="Save and sign in" action={acceptInvitationAction}>
      <NameField name={name} authors={authors} />
      <Field label="Email" hint="To sign in with. Filmroom sends no mail.">
        <Input name="email" type="email" autoComplete="username" required defaultValue={email} />
      </Field>
      <NewPasswordField name="password" label="Password" />
      <input type="hidden" name="secret" value={secret} />
    </ActionForm>
  );
}
