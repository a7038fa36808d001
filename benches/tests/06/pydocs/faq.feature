Feature: FAQ
  Scenario: Reading the programming FAQ
    Given I am on the documentation home page
    When I click on "FAQs"
    And I select the "Programming FAQ" entry from the list
    Then I should be on a page whose URL contains "faq/programming"
    And the page should contain a section titled "General Questions"
