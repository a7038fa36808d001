Feature: Signing out
  Scenario: From the admin bar
    Given I am logged in at "/wp-login.php" as "admin" with the password "${PASSWORD}"
    When I hover over the "Howdy, admin" menu in the admin bar
    And I click "Log Out"
    Then I should be returned to the login screen
    And I should see a message telling me "You are now logged out"
