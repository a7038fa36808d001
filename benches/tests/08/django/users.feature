Feature: Users
  Scenario: Opening a user
    Given I am logged in as "admin" with the password "${PASSWORD}"
    When I go to the "Users" page
    And I click on the user "viewer"
    Then I should see the heading "Change user"
    And the "Email address" field should contain "viewer@example.test"
    And the "Staff status" checkbox should be checked
