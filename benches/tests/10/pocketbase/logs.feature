Feature: Logs
  Scenario: Opening the logs
    Given I am on the admin login page at "/_/"
    When I log in with "admin@example.test" and "${PASSWORD}"
    And I navigate to the Logs section
    Then the URL should include "logs"
    And I should no longer see the login form
