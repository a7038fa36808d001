Feature: Permissions
  Scenario: A viewer cannot add users
    Given I open "/admin/"
    When I log in as "viewer" with password "${PASSWORD}"
    And I click on "Users"
    Then I should see the text "Select user to view"
    But I should not see an "Add user" button
