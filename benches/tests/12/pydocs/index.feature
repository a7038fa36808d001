Feature: The index
  Scenario: Jumping to a letter
    Given I am on the documentation homepage
    When I follow the link "General Index"
    And I click the letter "Q"
    Then the address should end with "genindex-Q.html"
    And I should be able to see "queue" in the page
