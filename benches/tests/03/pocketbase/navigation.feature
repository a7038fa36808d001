Feature: Navigation
  Scenario: Settings has its pages
    Given I have opened "/_/"
    And I have signed in as "admin@example.test" with the password "${PASSWORD}"
    When I navigate to the "Settings" section
    And I click "Backups" in the side menu
    Then the URL should end with "/settings/backups"
    And I should see a button named "Initialize new backup"
