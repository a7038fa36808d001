Feature: Records
  Scenario: Filtering books
    Given I am logged in at "/_/" as "admin@example.test" with password "${PASSWORD}"
    When I open the "books" collection
    Then the table should have 12 records
    And I should see a row for "Volume 11"
