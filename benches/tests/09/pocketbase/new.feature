Feature: Collections
  Scenario: Starting a collection
    Given I have signed in at "/_/" as "admin@example.test" with the password "${PASSWORD}"
    When I click the "New collection" button
    Then a dialog titled "Create collection" should open
    And it should have a "Name" field
