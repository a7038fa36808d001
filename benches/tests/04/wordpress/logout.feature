Feature: Sessions
  Scenario: Logging out
    Given the user navigates to "/wp-login.php"
    And the user enters "admin" in the username field
    And the user enters "${PASSWORD}" in the password field
    And the user clicks the Log In button
    When the user hovers over "Howdy, admin"
    And the user clicks "Log Out"
    Then the message "You are now logged out." should be displayed
