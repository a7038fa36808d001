Feature: Signing in
  Scenario: A wrong password is rejected
    Given I go to the sign-in page at "/user/login"
    When I submit the form with username "alice" and password "bad-guess-4"
    Then I should see the flash message "Username or password is incorrect."
    And the "Sign In" button should still be visible
