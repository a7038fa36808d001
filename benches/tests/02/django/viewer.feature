Feature: Permissions
  Scenario: A viewer cannot add users
    Given the login page "/admin/login/" is open
    When the Username field is filled with "viewer"
    And the Password field is filled with "${PASSWORD}"
    And the "Log in" button is clicked
    And the "Users" link is clicked
    Then the page heading reads "Select user to view"
    And no "Add user" link is offered
