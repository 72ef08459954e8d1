"use client";

import { signInAction } from "@/app/sign-in/actions";
import { Field, Input } from "../ui/field";
import { ActionForm } from "./action-form";

/** Setting its cookie draws the page again, which then leads on. */
export function SignInForm() {
  return (
    <ActionForm label="Sign in" action={signInAction}>
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </ActionForm>
  );
}
