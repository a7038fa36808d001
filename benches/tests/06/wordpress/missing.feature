Feature: Missing pages
  Scenario: An unknown address
    When I navigate to a non-existent page "/nothing-here/"
    Then I should see a "404" heading
    And I should see the message "This page could not be found."
    And there should be a search form on the page
