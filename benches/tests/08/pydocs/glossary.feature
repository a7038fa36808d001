Feature: Glossary
  Scenario: Looking up a term
    Given I open the Python documentation
    When I follow the "Glossary" link
    Then the page title should start with "Glossary"
    And I should find the term "duck-typing" on the page
