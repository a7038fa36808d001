Feature: Logging in
  Scenario: An unknown user
    Given I am on the WordPress login page at "/wp-login.php"
    When I enter "ghost" in the username field
    And I enter an incorrect password "boo-12345"
    And I click the "Log In" button
    Then I should get an error that the username "ghost" is not registered
    And I should remain on the login screen
