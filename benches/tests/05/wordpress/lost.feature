Feature: Passwords
  Scenario: The reset form
    Given the user is on the login page "/wp-login.php"
    When the user follows the "Lost your password?" link
    Then the URL should contain the parameter "action=lostpassword"
    And a "Get New Password" button should be available
    And the password field should not be present
