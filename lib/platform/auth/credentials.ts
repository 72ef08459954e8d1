import { z } from "zod";

export const SHORTEST_PASSWORD = 10;
export const LONGEST_PASSWORD = 128;

export const emailSchema = z.string().trim().toLowerCase().max(254).pipe(z.email("is not an email address"));

const passwordSchema = z.string().max(LONGEST_PASSWORD, `can have at most ${LONGEST_PASSWORD} characters`);
export const newPasswordSchema = passwordSchema.min(
  SHORTEST_PASSWORD,
  `needs at least ${SHORTEST_PASSWORD} characters`,
);

export const credentialsSchema = z.object({ email: emailSchema, password: passwordSchema });
export type Credentials = z.output<typeof credentialsSchema>;

export const passwordChangeSchema = z.object({
  currentPassword: passwordSchema,
  newPassword: newPasswordSchema,
});
export type PasswordChange = z.output<typeof passwordChangeSchema>;
