Feature: Search
  Scenario: Finding pathlib
    Given I am on the search page at "/search.html"
    When I enter the search term "pathlib"
    And I press the search button
    Then I should see a list of search results
    And one of the results should mention "Object-oriented filesystem paths"
