Feature: Signing in
  Scenario: A bad password
    Given the user is on the admin login page at "/admin/login/"
    When the user types "admin" into the "Username" field
    And the user types "not-right-9" into the "Password" field
    And the user submits the form
    Then an error note containing "Please enter the correct username and password" is displayed
    And the user is not logged in
