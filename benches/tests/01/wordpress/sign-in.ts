export const signIn: string = `
  Visit ${process.env.URL}/wp-login.php.
  Fill the username field with admin.
  Fill the password field with ${process.env.PASSWORD}.
  Submit the form.
  Wait for the dashboard to appear.
`;
