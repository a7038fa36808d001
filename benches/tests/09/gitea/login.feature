Feature: Signing in
  Scenario: An unknown user is refused
    Given I am on the sign in page at "/user/login"
    When I fill in the username with "nobody"
    And I fill in the password with "secret-123"
    And I submit the login form
    Then I should see an error message saying "Username or password is incorrect."
    And I should not be signed in
