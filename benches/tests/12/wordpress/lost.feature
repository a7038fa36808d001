Feature: Lost passwords
  Scenario: An unknown account
    Given I open "/wp-login.php"
    When I click "Lost your password?"
    And I enter "nobody-here" in the "Username or Email Address" field
    And I press the "Get New Password" button
    Then I should see an error saying "There is no account with that username or email address"
