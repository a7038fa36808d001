Feature: The library reference

  Scenario: From the contents to a module
    Given I am on "/library/index.html"
    When I follow "Built-in Functions"
    Then I should see the heading "Built-in Functions"
    And the page title should contain "Built-in Functions"
    But I should not see "Page not found"
