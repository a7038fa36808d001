Feature: New collections
  Scenario: The panel can be closed
    Given that I open "/_/"
    And I authenticate as "admin@example.test" using the password "${PASSWORD}"
    When I tap the "New collection" button
    Then the text "Create collection" becomes visible
    When I hit the Escape key
    Then the text "Create collection" should disappear
