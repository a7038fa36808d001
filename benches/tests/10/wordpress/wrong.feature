Feature: Signing in
  Scenario: A wrong password
    Given I navigate to the WordPress login page at "/wp-login.php"
    When I provide "admin" as the username
    And I provide "not-the-one" as the password
    And I click the Log In button
    Then an error containing "is incorrect" should be displayed
    And I should still be on the login page
