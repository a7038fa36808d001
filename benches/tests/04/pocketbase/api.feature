Feature: API preview
  Scenario: The preview opens
    Given I visit "/_/"
    And I log in with "admin@example.test" and "${PASSWORD}"
    When I click the "API preview" button
    Then a panel should open showing "List/Search"
