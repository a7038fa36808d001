Feature: Settings
  Scenario: The application's address
    Given I am signed in at "/_/" as "admin@example.test" with password "${PASSWORD}"
    When I go to the Settings area
    Then I should see an "Application name" input with the value "Acme"
    And I should see a field labelled "Application URL"
