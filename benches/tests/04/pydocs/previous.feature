Feature: Paging
  Scenario: The previous chapter
    Given I am on the "/tutorial/interpreter.html" page
    When I click the "previous" link
    Then the page URL should include "appetite"
    And the page should have the heading "Whetting Your Appetite"
