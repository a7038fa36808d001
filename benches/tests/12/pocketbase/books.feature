Feature: Records
  Scenario: Listing the books
    Given I log in at "/_/" with email "admin@example.test" and password "${PASSWORD}"
    When I click "books" in the left sidebar
    Then the records table should show "Volume 6"
    And a "New record" button should be available
