Feature: Signing in

  Scenario: A wrong password is refused
    Given the user is on the page "/user/login"
    When the user fills in "Username or Email Address" with "alice"
    And the user fills in "Password" with "not-her-password"
    And the user submits the form
    Then an error message "Username or password is incorrect." should be shown
    And the user should still be on the login page
