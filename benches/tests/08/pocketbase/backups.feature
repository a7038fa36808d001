Feature: Settings
  Scenario: Backups
    Given I am on "/_/"
    And I sign in using "admin@example.test" and "${PASSWORD}"
    When I open the "Settings" page
    And I choose "Backups" from the sidebar
    Then the address should contain "backups"
    And the page should offer an "Initialize new backup" button
