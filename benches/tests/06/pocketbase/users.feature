Feature: Collections
  Scenario: An empty collection says so
    Given I open the admin UI at "/_/"
    And I log in as the superuser "admin@example.test" with the password "${PASSWORD}"
    When I choose "users" in the list of collections
    Then I should see the empty state message "No records found."
